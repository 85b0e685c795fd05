// One server in Settings: its state, a test, its key, and for Ollama the pull of a model.
import { Download, KeyRound, Trash2 } from 'lucide-react';
import { type SyntheticEvent, useState } from 'react';
import { messageOf } from '../../core/failure';
import { pullModel, useIsDownloading } from '../../store/models/downloads';
import { lookAt, type Server, useModels } from '../../store/models/models';
import { isUsual, removeServer, setKey } from '../../store/models/servers';
import { Button, IconButton } from '../kit/Button';
import { Confirm } from '../kit/Confirm';
import { TextField } from '../kit/fields';
import { Notice } from '../kit/status';
import { DownloadState } from './DownloadState';
import { ServerState } from './ServerState';

export function ServerRow({ server }: { server: Server }) {
  const finding = useModels(({ findings }) => findings[server.id]);
  const trouble = finding?.diagnosis?.trouble;
  const [editsKey, setEditsKey] = useState(false);
  const [removing, setRemoving] = useState(false);
  const [test, setTest] = useState<'running' | Date>();
  const runTest = async () => {
    setTest('running');
    await lookAt(server);
    setTest(new Date());
  };
  const tools = (
    <>
      <Button aria-label={`Test ${server.name}`} onPress={runTest}>
        Test
      </Button>
      <IconButton
        icon={KeyRound}
        label={`Key of ${server.name}`}
        aria-pressed={editsKey}
        onPress={() => setEditsKey(!editsKey)}
      />
      {!isUsual(server) && (
        <IconButton icon={Trash2} label={`Remove ${server.name}`} onPress={() => setRemoving(true)} />
      )}
    </>
  );
  return (
    <ServerState server={server} tools={tools}>
      <p className="muted server-address">
        <code>{server.url}</code>
        {server.key && ' · key saved'}
        {test && (test === 'running' ? ' · testing…' : ` · tested at ${test.toLocaleTimeString()}`)}
      </p>
      {(editsKey || trouble === 'key') && <KeyForm server={server} onSaved={() => setEditsKey(false)} />}
      {server.protocol === 'ollama' && finding && (!trouble || trouble === 'empty') && <PullForm server={server} />}
      <DownloadState serverId={server.id} />
      {removing && (
        <Confirm
          title={`Remove ${server.name}?`}
          verb="Remove"
          onConfirm={() => removeServer(server.id)}
          onClose={() => setRemoving(false)}
        >
          Its address{server.key && ', its key'} and the settings of its models are erased from this browser.
        </Confirm>
      )}
    </ServerState>
  );
}

function KeyForm({ server, onSaved }: { server: Server; onSaved(): void }) {
  const [typed, setTyped] = useState('');
  const [failure, setFailure] = useState('');
  const [forgetting, setForgetting] = useState(false);
  const save = () => void setKey(server.id, typed).then(onSaved, (error) => setFailure(messageOf(error)));
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    setFailure('');
    if (typed.trim()) save();
    else setForgetting(true);
  };
  return (
    <form className="stack" onSubmit={submit}>
      <div className="row">
        <TextField
          className="grow"
          label={`New key for ${server.name}`}
          hideLabel
          placeholder="API key"
          type="password"
          autoComplete="off"
          value={typed}
          onChange={setTyped}
        />
        <Button type="submit" isDisabled={!typed.trim() && !server.key}>
          {typed.trim() || !server.key ? 'Save key' : 'Forget key'}
        </Button>
      </div>
      {failure && <Notice level="error">{failure}</Notice>}
      {forgetting && (
        <Confirm
          title={`Forget the key of ${server.name}?`}
          verb="Forget"
          onConfirm={save}
          onClose={() => setForgetting(false)}
        >
          It is erased from this browser, and cannot be brought back.
        </Confirm>
      )}
    </form>
  );
}

function PullForm({ server }: { server: Server }) {
  const [name, setName] = useState('');
  const busy = useIsDownloading(server.id);
  const pull = (event: SyntheticEvent) => {
    event.preventDefault();
    void pullModel(server, name);
  };
  return (
    <form className="row" onSubmit={pull}>
      <TextField
        className="grow"
        label="Model to pull"
        hideLabel
        placeholder="A model from ollama.com, such as qwen3:8b"
        value={name}
        onChange={setName}
      />
      <Button type="submit" icon={Download} isDisabled={busy || !name.trim()}>
        Pull
      </Button>
    </form>
  );
}
