// Begins the sign-in to an MCP server, which goes on in a tab of its own.
import { LogIn } from 'lucide-react';
import { useState } from 'react';
import { messageOf } from '../../core/failure';
import { signIn } from '../../store/mcp/servers';
import { Button } from '../kit/Button';
import { Notice, Spinner } from '../kit/status';

export function SignIn({ name }: { name: string }) {
  const [{ isBusy, page, fault }, setProgress] = useState<{ isBusy?: boolean; page?: string; fault?: string }>({});
  const begin = async () => {
    setProgress({ isBusy: true });
    const found = await signIn(name);
    setProgress({ page: found });
    if (found) window.open(found, '_blank', 'noreferrer');
  };
  return (
    <>
      <div className="row wrap">
        <Button
          icon={LogIn}
          isDisabled={isBusy}
          onPress={() => begin().catch((error) => setProgress({ fault: messageOf(error) }))}
        >
          Sign in
        </Button>
        {isBusy && <Spinner />}
        {/* The browser blocks the new tab if the sign-in service was slow to answer. */}
        {page && (
          <span className="muted">
            Go on at{' '}
            <a href={page} target="_blank" rel="noreferrer">
              {new URL(page).host}
            </a>
            .
          </span>
        )}
      </div>
      {fault && <Notice level="error">{fault}</Notice>}
    </>
  );
}
