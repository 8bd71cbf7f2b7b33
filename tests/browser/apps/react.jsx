import { useState } from "react";
import { createRoot } from "react-dom/client";

function Greeting() {
  const [name, setName] = useState("");
  const [plan, setPlan] = useState("Free");
  return (
    <main>
      <label>
        Name <input value={name} onChange={(event) => setName(event.target.value.toUpperCase())} />
      </label>
      <select aria-label="Plan" value={plan} onChange={(event) => setPlan(event.target.value)}>
        <option>Free</option>
        <option>Pro</option>
      </select>
      <p>
        {name} is on {plan}
      </p>
    </main>
  );
}

createRoot(document.getElementById("app")).render(<Greeting />);
if (location.search) throw new Error("no settings");
