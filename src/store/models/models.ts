// Which models can be had, which one is chosen, and the connection to it.
import { create } from 'zustand';
import { type Model, ModelError } from '../../core/model';
import { connect } from '../../models/connect';
import { examine, type Finding } from '../../models/diagnose';
import { findLlamaCpp } from '../../models/llama-cpp';
import { bestOf } from '../../models/preference';
import { BUILT_IN, type Listed, type Place, placeOf, placeOfModel, type Server } from '../../models/server';
import { type Choice, keyOf, useModelSettings } from './settings';

export type { Diagnosis, Finding } from '../../models/diagnose';
export type { Listed, ModelSettings, Place, Server } from '../../models/server';

type State = {
  /** By server. Absent until it has been looked at. */
  findings: Record<string, Finding>;
  /** Null until a model can be used. */
  chosen: (Choice & { name: string; onThisMachine: boolean; place: Place }) | null;
};

export const useModels = create<State>(() => ({ findings: {}, chosen: null }));

const SEARCHING_MS = 2000;
const WATCHING_MS = 10_000;
/** How long one server's answer waits for the others', so that the best model is picked and not the first. */
const GRACE_MS = 400;

const allServers = (): Server[] => [...useModelSettings.getState().servers, BUILT_IN];

const looks = new Map<Server, Promise<void>>();
let firstLook: Promise<void> | undefined;
let mayPick = false;

export function startDiscovery(): void {
  firstLook ??= useModelSettings.loaded.then(async () => {
    const { remembered } = useModelSettings.getState();
    const findings = Object.fromEntries(Object.entries(remembered).map(([id, models]) => [id, { models }]));
    useModels.setState((state) => ({ findings: { ...findings, ...state.findings } }));
    useModelSettings.subscribe(settle);
    addEventListener('focus', () => lookAround());
    settle();
    const all = lookAround();
    void all.then(keepLooking);
    await Promise.race([all, new Promise((resolve) => setTimeout(resolve, GRACE_MS))]);
    mayPick = true;
    settle();
  });
}

/** Once there is a model only its server is watched, since each try at an absent one is an error in the console. */
function keepLooking(): void {
  setTimeout(
    () => {
      const { chosen } = useModels.getState();
      if (!document.hidden) void lookAround(chosen?.serverId);
      keepLooking();
    },
    useModels.getState().chosen ? WATCHING_MS : SEARCHING_MS,
  );
}

/** At the servers on this machine and its network, or `only` at one of them. */
export async function lookAround(only?: string): Promise<void> {
  const near = allServers().filter(({ url }) => placeOf(url) !== 'internet');
  await Promise.all(near.filter(({ id }) => !only || id === only).map(lookAt));
  if (!only && !offered().some(({ server }) => server !== BUILT_IN)) await adoptLlamaCpp();
}

/** Only while no server has a model, since port 8080 is as likely to be the person's own web server. */
async function adoptLlamaCpp(): Promise<void> {
  const found = await findLlamaCpp(allServers());
  if (!found || allServers().some(({ id }) => id === found.id)) return;
  useModelSettings.setState(({ servers }) => ({ servers: [...servers, found] }));
  await lookAt(found);
}

export function lookAt(server: Server): Promise<void> {
  const look =
    looks.get(server) ??
    examine(server).then((found) => {
      looks.delete(server);
      if (!allServers().includes(server)) return;
      const before = useModels.getState().findings[server.id];
      const hosted = placeOf(server.url) === 'internet';
      // A server that is hard at work, or a host that failed one test, still has its models.
      const keeps = found.diagnosis && (hosted || found.diagnosis.trouble === 'busy');
      const finding = keeps ? { ...found, models: before?.models ?? [] } : found;
      if (JSON.stringify(finding) === JSON.stringify(before)) return;
      useModels.setState(({ findings }) => ({ findings: { ...findings, [server.id]: finding } }));
      if (hosted) {
        useModelSettings.setState(({ remembered }) => ({ remembered: { ...remembered, [server.id]: finding.models } }));
      }
      settle();
    });
  looks.set(server, look);
  return look;
}

export function choose(choice: Choice): void {
  useModelSettings.setState({ choice: { ...choice, automatic: false } });
}

function offered(): { server: Server; model: Listed }[] {
  const { findings } = useModels.getState();
  return allServers().flatMap((server) => findings[server.id]?.models.map((model) => ({ server, model })) ?? []);
}

const offerOf = (choice: Choice | null) =>
  offered().find(({ server, model }) => server.id === choice?.serverId && model.name === choice.model);

/** Brings `chosen` up to date. Only a model on this machine is ever picked without the person. */
function settle(): void {
  const { choice } = useModelSettings.getState();
  const offer = offerOf(choice);
  if (!offer && mayPick && (!choice || choice.automatic)) {
    const best = bestOf(offered().filter(({ server, model }) => placeOfModel(server, model) === 'machine'));
    if (best) {
      useModelSettings.setState({ choice: { serverId: best.server.id, model: best.model.name, automatic: true } });
      return;
    }
  }
  const place = offer && placeOfModel(offer.server, offer.model);
  const chosen =
    choice && place
      ? {
          serverId: choice.serverId,
          model: choice.model,
          name: choice.model,
          place,
          onThisMachine: place === 'machine',
        }
      : null;
  if (JSON.stringify(chosen) !== JSON.stringify(useModels.getState().chosen)) useModels.setState({ chosen });
}

/** By the model's key. `target` is all that the connection was made from. */
const connections = new Map<string, { target: string; model: Promise<Model> }>();

export const isOffered = (choice: Choice): boolean => Boolean(offerOf(choice));

/** To the chosen model, unless `wanted` names another. */
export async function connectModel(wanted?: Choice): Promise<Model> {
  startDiscovery();
  await firstLook;
  if (wanted ? !isOffered(wanted) : !useModels.getState().chosen) await lookAround();
  const { choice: chosen, tuning } = useModelSettings.getState();
  const choice = wanted ?? chosen;
  const offer = offerOf(choice);
  if (!choice || !offer) throw whyNoModel(choice);
  const key = keyOf(choice);
  const target = { ...offer, settings: tuning[key] ?? {} };
  const known = connections.get(key);
  if (known?.target === JSON.stringify(target)) return known.model;
  const fresh = { target: JSON.stringify(target), model: connect(target) };
  fresh.model.catch(() => connections.get(key) === fresh && connections.delete(key));
  connections.set(key, fresh);
  return fresh.model;
}

function whyNoModel(choice: Choice | null): ModelError {
  const server = allServers().find(({ id }) => id === choice?.serverId);
  if (!choice || !server)
    return new ModelError('refused', 'No model is chosen. Start a model server, or see Settings, under Models.');
  const diagnosis = useModels.getState().findings[server.id]?.diagnosis;
  if (!diagnosis) return new ModelError('refused', `${choice.model} is no longer there. Choose another model.`);
  const { trouble, summary, cure, command = '' } = diagnosis;
  const kind = trouble === 'down' || trouble === 'busy' ? 'connection' : 'refused';
  return new ModelError(kind, `${server.name}: ${summary}. ${cure} ${command}`.trim());
}

export const knownKeys = (): string[] => useModelSettings.getState().servers.flatMap(({ key }) => key ?? []);

export function useServers(): Server[] {
  return [...useModelSettings(({ servers }) => servers), BUILT_IN];
}
