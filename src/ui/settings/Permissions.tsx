// The open folder's rules: which tools may run, what was allowed for good, and which files are secret.
import { type Rule, toolsBySet } from '../../core/modes';
import { setRule, useRules, useSecrets } from '../../store/settings';
import { useCatalogue } from '../../store/tools';
import { Button } from '../kit/Button';
import { Fold } from '../kit/Fold';
import { Select, TextField } from '../kit/fields';
import { Section } from '../kit/status';

const CHOICES = [
  { value: '', label: 'Default' },
  { value: 'allow', label: 'Allow' },
  { value: 'ask', label: 'Ask' },
  { value: 'deny', label: 'Deny' },
] as const;

const WORDS: Record<Rule, string> = { allow: 'Always allowed', ask: 'Asks first', deny: 'Denied' };

const SUBJECTS: Record<string, (name: string) => string> = {
  set: (name) => `The ${name} tools`,
  secret: (path) => `Reading ${path}`,
  host: (host) => `Requests to ${host}`,
  preview: (host) => `Previewed pages using ${host}`,
  redirect: (host) => `Redirects from ${host}`,
  own: (key) => `${subjectOf(key)}, for your own commands only`,
  network: (command) => `The network for ${command}`,
  unconfined: (command) => `Running ${command} unconfined`,
  plugins: (hash) => `The folder's plugins, version ${hash.slice(0, 8)}`,
};

function subjectOf(key: string): string {
  const [, kind = '', name = key] = /^(\w+):(.*)/.exec(key) ?? [];
  return SUBJECTS[kind]?.(name) ?? name;
}

export default function Permissions() {
  const specs = useCatalogue((catalogue) => catalogue.specs);
  const { rules } = useRules();
  const { patterns, moved } = useSecrets();
  const choice = (key: string, label: string) => (
    <Select<Rule | ''>
      label={label}
      hideLabel
      value={rules[key] ?? ''}
      options={CHOICES}
      onChange={(rule) => setRule(key, rule || undefined)}
    />
  );
  return (
    <>
      <Section title="Rules in this folder" hint="No rule skips the review of a write.">
        {Object.entries(rules).map(([key, rule]) => (
          <div key={key} className="row">
            <span className="clip grow">{subjectOf(key)}</span>
            <span className="muted">{WORDS[rule]}</span>
            <Button aria-label={`Revoke ${key.replace(':', ' ')}`} onPress={() => setRule(key, undefined)}>
              Revoke
            </Button>
          </div>
        ))}
        {!Object.keys(rules).length && (
          <p className="muted">None yet. “Always allow” and the choices below add them.</p>
        )}
      </Section>
      <Section
        title="Tools"
        hint="By default, tools that stay inside the folder run at once, and those that reach outside it ask."
      >
        {[...toolsBySet(specs)].map(([set, tools]) => (
          <div key={set} className="tool-set">
            <Fold title={`${set} (${tools.length})`}>
              {tools.map(({ name, description }) => (
                <div key={name} className="row tool-rule">
                  <span className="mono clip grow" title={description}>
                    {name}
                  </span>
                  {choice(`tool:${name}`, `Rule for ${name}`)}
                </div>
              ))}
            </Fold>
            {choice(`set:${set}`, `Rule for the ${set} set`)}
          </div>
        ))}
      </Section>
      <Section
        title="Secret files"
        hint="The model reads these only when you allow it. .env files, private keys and .npmrc are always among them."
      >
        <TextField
          label="More patterns"
          hint="One to a line, as in .gitignore."
          rows={3}
          placeholder="config/credentials.yml"
          value={patterns.join('\n')}
          onChange={(text) => useSecrets.setState({ patterns: text.split('\n') })}
        />
        {moved.map((path) => (
          <div key={path} className="row">
            <span className="clip grow">{path}</span>
            <span className="muted">Moved or copied from a secret file</span>
            <Button
              aria-label={`Not secret: ${path}`}
              onPress={() => useSecrets.setState({ moved: moved.filter((other) => other !== path) })}
            >
              Not secret
            </Button>
          </div>
        ))}
      </Section>
    </>
  );
}
