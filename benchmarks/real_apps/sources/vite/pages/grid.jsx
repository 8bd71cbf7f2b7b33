import { DataGrid } from "@mui/x-data-grid";

const rows = Array.from({ length: 100 }, (_, n) => ({ id: n + 1, part: `Part ${n + 1}`, stock: 1000 + 37 * (n + 1) }));
const columns = [
  { field: "part", headerName: "Part", width: 200, editable: true },
  { field: "stock", headerName: "Stock" },
];

export default function Grid({ save }) {
  return (
    <div style={{ height: 500 }}>
      <DataGrid rows={rows} columns={columns} processRowUpdate={(row) => save(row).then(() => row)} />
    </div>
  );
}
