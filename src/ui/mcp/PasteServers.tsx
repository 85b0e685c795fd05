// Adds MCP servers from pasted JSON.
import { type SyntheticEvent, useState } from 'react';
import { messageOf } from '../../core/failure';
import { addPasted } from '../../store/mcp/servers';
import { Button } from '../kit/Button';
import { TextField } from '../kit/fields';
import { Notice } from '../kit/status';

const EXAMPLE = '{\n  "mcpServers": {\n    "notes": { "command": "npx", "args": ["-y", "PACKAGE"] }\n  }\n}';

export function PasteServers({ onDone }: { onDone(): void }) {
  const [text, setText] = useState('');
  const [fault, setFault] = useState('');
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    addPasted(text).then(onDone, (error) => setFault(messageOf(error)));
  };
  return (
    <form className="mcp-server stack" onSubmit={submit}>
      <TextField
        label="JSON"
        rows={7}
        placeholder={EXAMPLE}
        hint="From a server's README, or from another program's settings. A command in it is run with your rights, unconfined."
        value={text}
        onChange={setText}
        spellCheck="false"
        autoFocus
      />
      {fault && <Notice level="error">{fault}</Notice>}
      <div className="row">
        <Button type="submit" variant="primary" isDisabled={!text.trim()}>
          Add
        </Button>
        <Button onPress={onDone}>Cancel</Button>
      </div>
    </form>
  );
}
