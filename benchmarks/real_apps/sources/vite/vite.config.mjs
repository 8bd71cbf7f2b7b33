import { appendFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import react from "@vitejs/plugin-react";

const recorder = {
  name: "recorder",
  configureServer(server) {
    server.middlewares.use("/api/save", async (request, response) => {
      appendFileSync("saved.jsonl", `${await text(request)}\n`);
      response.end();
    });
  },
};

export default {
  plugins: [react(), recorder],
  optimizeDeps: {
    noDiscovery: true,
    include: ["react-dom/client", "@mui/material", "@mui/x-data-grid", "@radix-ui/react-context-menu"],
  },
};
