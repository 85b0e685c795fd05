// The page's entry.
import { createRoot } from 'react-dom/client';
import './ui/kit/tokens.css';
import './ui/kit/kit.css';
import { startOffline } from './store/app/offline';
import { finishErasing } from './store/app/privacy';
import { start } from './store/folder/opening';
import { startDiscovery } from './store/models/models';
import { logError } from './store/notices';
import { adoptSecret } from './store/runner/pairing';
import './store/theme';
import { App } from './ui/app/App';

addEventListener('error', ({ error, message }) => logError(error ?? message));
addEventListener('unhandledrejection', ({ reason }) => logError(reason));

createRoot(document.getElementById('root') as HTMLElement).render(<App />);

void finishErasing().then(() => {
  adoptSecret();
  addEventListener('hashchange', adoptSecret);
  void start();
  startDiscovery();
  startOffline().catch(logError);
});
