// Lets a `Failure` keep its type when it is thrown across comlink. A side that does not import this still gets, and
// gives, the message: what is sent has comlink's own shape, with more fields.
import { type TransferHandler, transferHandlers } from 'comlink';
import { Failure, type FailureData, toFailure } from './failure';

type Thrown =
  | { isError: true; value: Partial<FailureData> & { message: string; stack?: string } }
  | { isError: false; value: unknown };

const usual = transferHandlers.get('throw') as TransferHandler<{ value: unknown }, Thrown>;

const keepingType: TransferHandler<{ value: unknown }, Thrown> = {
  canHandle: usual.canHandle,
  serialize({ value }) {
    const stack = value instanceof Error ? value.stack : undefined;
    return [{ isError: true, value: { ...toFailure(value), stack } }, []];
  },
  deserialize(thrown) {
    if (!thrown.isError) throw new Failure('unknown', String(thrown.value));
    const { type = 'unknown', message, output, stack } = thrown.value;
    throw Object.assign(new Failure(type, message, output), { stack });
  },
};

transferHandlers.set('throw', keepingType);
