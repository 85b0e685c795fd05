// Adds MCP servers from pasted JSON.
import { type SyntheticEvent, useState } from 'react';
import { messageOf } from '../../core/failure';
import { addPasted, usePasted } from '../../store/mcp/servers';
import { Button } from '../kit/Button';
import { TextField } from '../kit/fields';
import { Notice } from '../kit/status';

const EXAMPLE = '{\n  "mcpServers": {\n    "notes": { "command": "npx", "args": ["-y", "PACKAGE"] }\n  }\n}';

export function PasteServers({ onDone }: { onDone(): void }) {
  const { text } = usePasted();
  const setText = (typed: string) => usePasted.setState({ text: typed });
  const close = () => {
    setText('');
    onDone();
  };
  const [fault, setFault] = useState('');
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    addPasted(text).then(close, (error) => setFault(messageOf(error)));
  };
  return (
    <form className="mcp-server stack" onSubmit={submit}>
      <TextField
        label="JSON"
        rows={14}
        className="mono"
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
        <Button onPress={close}>Cancel</Button>
      </div>
    </form>
  );
}
