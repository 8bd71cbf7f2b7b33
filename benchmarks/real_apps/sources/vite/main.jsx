import { createRoot } from "react-dom/client";

const save = async (value) => (await fetch("/api/save", { method: "POST", body: JSON.stringify(value) })).text();
const { default: Page } = await import(`./pages/${location.pathname.slice(1)}.jsx`);

createRoot(document.getElementById("root")).render(<Page save={save} />);
