import { createApp } from "vue/dist/vue.esm-bundler.js";

createApp({
  data: () => ({ name: "", plan: "Free" }),
  template: `<label>Name <input v-model="name"></label>
    <select aria-label="Plan" v-model="plan"><option>Free</option><option>Pro</option></select>
    <p>{{ name.toUpperCase() }} is on {{ plan }}</p>`,
}).mount("#app");
