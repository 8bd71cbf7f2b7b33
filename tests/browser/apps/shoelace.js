import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";

const app = document.getElementById("app");
app.innerHTML = `<sl-input label="Name" style="--sl-input-height-medium: 40px"></sl-input>
  <sl-select label="Plan" value="Free"><sl-option value="Free">Free</sl-option><sl-option value="Pro">Pro</sl-option>
  </sl-select><p></p>`;
const [name, plan, line] = app.children;
const show = () => {
  line.textContent = `${name.value.toUpperCase()} is on ${plan.value}`;
};
app.addEventListener("sl-input", show);
