// The dialogs in which a tool asks the person: for permission, or for something that only they know.
import { createElement, type FormEvent, useId } from 'react';
import type { Form, Permission } from '../../core/question';
import { type Question as Asked, allowAlways } from '../../store/questions';
import { DiffLines } from '../chat/DiffLines';
import { Output } from '../chat/Output';
import { CodeBlock } from '../code/CodeBlock';
import { Button } from '../kit/Button';
import { Dialog } from '../kit/Dialog';
import { TextField } from '../kit/fields';
import { useArmedKeys } from '../review/armed-keys';

export default function Question({ question }: { question: Asked }) {
  useArmedKeys({});
  if (question.kind === 'allow') return <Allow permission={question.permission} answer={question.answer} />;
  return question.kind === 'form' && <Fill form={question.form} answer={question.answer} />;
}

function Allow({ permission, answer }: { permission: Permission; answer(allowed: boolean): void }) {
  const { title, explanation, details } = permission;
  const actions = (
    <>
      <Button onPress={() => answer(false)}>Deny</Button>
      <Button onPress={() => allowAlways(permission)}>Always allow</Button>
      <Button variant="primary" onPress={() => answer(true)}>
        Allow
      </Button>
    </>
  );
  const isLong = details.reduce((sum, { text }) => sum + text.length, 0) > 600;
  return (
    <Dialog
      title={`Allow ${title}?`}
      size={isLong ? 'large' : 'small'}
      onClose={() => answer(false)}
      closeLabel={null}
      actions={actions}
    >
      <p>{explanation}</p>
      {details.map(({ label, text, language }, key) =>
        createElement(
          'div',
          { key, className: 'field', style: { flex: 'none' } },
          <h3>{label}</h3>,
          <Detail {...{ label, text, language }} />,
        ),
      )}
    </Dialog>
  );
}

function Detail({ label, text, language }: Permission['details'][number]) {
  if (language === 'diff') return <DiffLines lines={text.replace(/\n$/, '').split('\n')} />;
  return language ? <CodeBlock code={text} language={language} /> : <Output label={label} text={text} />;
}

function Fill({ form, answer }: { form: Form; answer(values: Record<string, string> | null): void }) {
  const id = useId();
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const values = new FormData(event.currentTarget);
    answer(Object.fromEntries(form.fields.map(({ name }) => [name, String(values.get(name)).trim()])));
  };
  const actions = (
    <>
      <Button onPress={() => answer(null)}>Cancel</Button>
      <Button variant="primary" type="submit" form={id}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog title={form.title} onClose={() => answer(null)} actions={actions}>
      <p>{form.explanation}</p>
      <form id={id} className="stack" onSubmit={submit}>
        {form.fields.map(({ name, label, secret, initial }, at) => (
          <TextField
            key={name}
            name={name}
            label={label}
            type={secret ? 'password' : 'text'}
            defaultValue={initial}
            autoComplete="off"
            autoFocus={!at}
            isRequired
          />
        ))}
      </form>
    </Dialog>
  );
}
