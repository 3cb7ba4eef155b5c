import { goalClientCalls } from '../../core/api/goals.ts';
import { fail } from '../../core/problem.ts';
import { caller, type Caller, type Dispatch } from '../../core/protocol/rpc.ts';

export type ClientApi = Caller<typeof goalClientCalls>;

/** All of Loop X that a tool is given. Any other call, such as answering a gate, never leaves this process. */
export function clientApi(dispatch: Dispatch): ClientApi {
  return caller(goalClientCalls, (name, input) =>
    Object.hasOwn(goalClientCalls, name)
      ? dispatch(name, input)
      : fail('refused', `Only the owner can use ${name}.`),
  );
}
