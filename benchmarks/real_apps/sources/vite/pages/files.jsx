import * as Menu from "@radix-ui/react-context-menu";
import { useState } from "react";

export default function Files({ save }) {
  const [files, setFiles] = useState(["budget.xlsx", "notes.txt", "photo.png"]);
  const archive = (file) => save({ archived: file }).then(() => setFiles(files.filter((other) => other !== file)));
  return files.map((file) => (
    <Menu.Root key={file}>
      <Menu.Trigger style={{ display: "block", padding: 12 }}>{file}</Menu.Trigger>
      <Menu.Portal>
        <Menu.Content style={{ background: "white" }}>
          <Menu.Item disabled>Share</Menu.Item>
          <Menu.Item onSelect={() => archive(file)}>Archive</Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  ));
}
