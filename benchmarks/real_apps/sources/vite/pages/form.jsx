import * as Mui from "@mui/material";
import { useState } from "react";

export default function Form({ save }) {
  const [order, setOrder] = useState({ name: "", plan: "Free", city: null, seats: 1, gift: false, news: true });
  const [stage, setStage] = useState("editing");
  const set = (field, value) => setOrder({ ...order, [field]: value });
  return (
    <Mui.Stack spacing={2} sx={{ maxWidth: 400, margin: 4 }}>
      <h1>New order</h1>
      <Mui.TextField label="Name" value={order.name} onChange={(event) => set("name", event.target.value)} />
      <Mui.TextField select label="Plan" value={order.plan} onChange={(event) => set("plan", event.target.value)}>
        <Mui.MenuItem value="Free">Free</Mui.MenuItem>
        <Mui.MenuItem value="Team">Team</Mui.MenuItem>
      </Mui.TextField>
      <Mui.Autocomplete
        options={["Lagos", "Lima", "Lisbon", "Oslo"]}
        onChange={(_, city) => set("city", city)}
        renderInput={(field) => <Mui.TextField {...field} label="City" />}
      />
      <Mui.Slider aria-label="Seats" min={1} max={10} value={order.seats} onChange={(_, n) => set("seats", n)} />
      <Mui.FormControlLabel label="Gift wrap" control={<Mui.Checkbox onChange={(_, on) => set("gift", on)} />} />
      <Mui.FormControlLabel
        label="Newsletter"
        control={<Mui.Switch checked={order.news} onChange={(_, on) => set("news", on)} />}
      />
      <Mui.RadioGroup row onChange={(_, billing) => set("billing", billing)}>
        <Mui.FormControlLabel value="monthly" label="Monthly" control={<Mui.Radio />} />
        <Mui.FormControlLabel value="yearly" label="Yearly" control={<Mui.Radio />} />
      </Mui.RadioGroup>
      <Mui.Button onClick={() => setStage("asking")}>Order</Mui.Button>
      <Mui.Dialog open={stage === "asking"}>
        <Mui.DialogTitle>Place this order?</Mui.DialogTitle>
        <Mui.Button onClick={() => save(order).then(() => setStage("placed"))}>Confirm</Mui.Button>
      </Mui.Dialog>
      {stage === "placed" && <Mui.Alert>Order placed</Mui.Alert>}
    </Mui.Stack>
  );
}
