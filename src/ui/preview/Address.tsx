// The address field, which suggests the folder's pages.
import { useId, useState } from 'react';

type Props = { address: string; suggestions?: string[]; onGo(address: string): void };

export function Address({ address, suggestions = [], onGo }: Props) {
  const [typed, setTyped] = useState<string>();
  const listId = useId();
  const go = (text: string) => {
    setTyped(undefined);
    if (text.trim()) onGo(text.trim());
  };
  return (
    <form
      className="grow page-address"
      onSubmit={(event) => {
        event.preventDefault();
        go(typed ?? address);
      }}
    >
      <input
        className="input"
        aria-label="Address"
        placeholder="index.html"
        spellCheck={false}
        autoComplete="off"
        list={listId}
        data-home
        value={typed ?? address}
        // Choosing a suggestion is the one change that is not typed.
        onChange={({ target, nativeEvent }) => (isTyped(nativeEvent) ? setTyped(target.value) : go(target.value))}
        onBlur={() => setTyped(undefined)}
      />
      <datalist id={listId}>
        {suggestions.map((page) => (
          <option key={page} value={page} />
        ))}
      </datalist>
    </form>
  );
}

const isTyped = (event: Event) => event instanceof InputEvent && event.inputType !== 'insertReplacementText';
