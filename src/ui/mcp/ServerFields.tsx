// The form for a new or a changed MCP server.
import { type SyntheticEvent, useState } from 'react';
import { messageOf } from '../../core/failure';
import { EMPTY_FORM, type ServerForm, toForm } from '../../store/mcp/form';
import { type McpServer, saveServer } from '../../store/mcp/servers';
import { Button } from '../kit/Button';
import { Select, TextField } from '../kit/fields';
import { Notice } from '../kit/status';

const KINDS = [
  { value: 'address', label: 'At an address (HTTP)' },
  { value: 'program', label: 'A program on this machine (stdio)' },
] as const;

export function ServerFields({ server, onDone }: { server?: McpServer; onDone(): void }) {
  const [form, setForm] = useState<ServerForm>(server ? toForm(server) : EMPTY_FORM);
  const [fault, setFault] = useState('');
  const field = (name: keyof ServerForm) => ({
    value: form[name],
    onChange: (typed: string) => setForm({ ...form, [name]: typed }),
    spellCheck: 'false',
    autoComplete: 'off',
  });
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    try {
      saveServer(form, server?.name);
      onDone();
    } catch (error) {
      setFault(messageOf(error));
    }
  };
  return (
    <form className="mcp-server stack" onSubmit={submit}>
      <TextField
        label="Name"
        placeholder="build"
        hint="It leads the names of the server's tools."
        autoFocus
        {...field('name')}
      />
      <Select label="Kind" value={form.kind} options={KINDS} onChange={(kind) => setForm({ ...form, kind })} />
      {form.kind === 'address' ? (
        <>
          <TextField
            label="Address"
            placeholder="http://localhost:3001/mcp"
            hint="It must speak Streamable HTTP and allow this origin (CORS)."
            {...field('url')}
          />
          <TextField
            label="Headers"
            rows={2}
            placeholder="Authorization: Bearer …"
            hint="Optional, one to a line. Kept in this browser, and sent only to this address."
            {...field('headers')}
          />
        </>
      ) : (
        <>
          <TextField
            label="Command"
            placeholder="npx -y PACKAGE"
            hint="The runner starts it in the open folder, with your rights and unconfined."
            {...field('command')}
          />
          <TextField
            label="Variables"
            rows={2}
            placeholder="API_KEY=…"
            hint="Optional, one to a line. Kept in this browser."
            {...field('env')}
          />
        </>
      )}
      {fault && <Notice level="error">{fault}</Notice>}
      <div className="row">
        <Button type="submit" variant="primary">
          Save
        </Button>
        <Button onPress={onDone}>Cancel</Button>
      </div>
    </form>
  );
}
