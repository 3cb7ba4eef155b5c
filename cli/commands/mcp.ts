import type { Command } from 'commander';
import type { Dispatch } from '../../core/protocol/rpc.ts';
import type { Connection } from '../app/connect.ts';
import type { Session } from '../session.ts';

export function addMcpCommand(program: Command, session: Session): void {
  program
    .command('mcp')
    .description('serve goals to your own agent, over MCP on standard input and output')
    .action(async () => {
      const { serveGoals } = await import('../mcp/server.ts');
      const open = new Set<Connection>();
      let isOver = false;

      // A client stays for days, through restarts of the app, so each call has a connection of its own.
      const dispatch: Dispatch = async (name, input) => {
        const connection = await session.connect();
        open.add(connection);
        try {
          return isOver ? {} : await connection.dispatch(name, input);
        } finally {
          open.delete(connection);
          connection.close();
        }
      };
      await serveGoals(session.terminal, dispatch);
      isOver = true;
      for (const connection of open) connection.close();
    });
}
