import { setTimeout as sleep } from 'node:timers/promises';
import {
  CloseCodes,
  DefaultWebSocketManagerOptions,
  WebSocketShard,
  WebSocketShardDestroyRecovery,
  WebSocketShardEvents,
  type SessionInfo,
  type WebSocketShardDestroyOptions,
} from '@discordjs/ws';
import { GatewayIntentBits, type APIGatewayBotInfo } from 'discord-api-types/v10';
import { SECOND } from '../../core/basics.ts';
import type { Relay } from '../http/relay.ts';

const { Guilds, GuildMessages, DirectMessages, MessageContent } = GatewayIntentBits;
const INTENTS = Guilds | GuildMessages | DirectMessages | MessageContent;

export interface Ending {
  /** The code that Discord closed with, if it did. */
  readonly code?: number;
  readonly canResume: boolean;
}

/**
 * The library's shard, for one connection only. By itself it reconnects twice a second without end, and Discord
 * resets the token of a bot that identifies 1,000 times in a day.
 */
export class SingleUseShard extends WebSocketShard {
  readonly #relay: Relay;
  readonly #ending = Promise.withResolvers<Ending>();
  #code: number | undefined;
  #isGreeted = false;
  #isEnding = false;

  constructor(
    relay: Relay,
    token: string,
    gateway: APIGatewayBotInfo,
    resume?: Pick<SessionInfo, 'sessionId' | 'sequence'>,
  ) {
    const gatewayInformation = { ...gateway, url: relay.url };
    const here = { shardId: 0, shardCount: 1, resumeURL: relay.url };
    let session: SessionInfo | null = resume ? { ...resume, ...here } : null;
    super(
      {
        options: {
          ...DefaultWebSocketManagerOptions,
          token,
          intents: INTENTS,
          gatewayInformation,
          shardCount: 1,
        },
        retrieveSessionInfo: () => session,
        updateSessionInfo: (_, next) => void (session = next && { ...next, ...here }),
        waitForIdentify: () => Promise.resolve(),
      },
      0,
    );
    this.#relay = relay;
    this.on(WebSocketShardEvents.Hello, () => void (this.#isGreeted = true));
    this.on(WebSocketShardEvents.Closed, (code) => void (this.#code ??= code));
    // Each of these comes with a close code, which says more.
    this.on(WebSocketShardEvents.Error, () => undefined);
  }

  /** Resolves when the connection is over. */
  run(): Promise<Ending> {
    this.connect().catch(() => undefined);
    return this.#ending.promise;
  }

  leave(canResume: boolean): void {
    // A shard that is destroyed in mid-handshake throws where nothing can catch it. Cut off, it ends by itself.
    if (!this.#isGreeted) return void this.#relay.close();
    void this.destroy(canResume ? { recover: WebSocketShardDestroyRecovery.Resume } : {});
  }

  override async destroy({ recover }: WebSocketShardDestroyOptions = {}): Promise<void> {
    if (this.#isEnding) return;
    this.#isEnding = true;
    const ending = { code: this.#code, canResume: recover === WebSocketShardDestroyRecovery.Resume };
    const closing = super.destroy({ code: ending.canResume ? CloseCodes.Resuming : CloseCodes.Normal });
    await Promise.race([closing, sleep(SECOND, undefined, { ref: false })]);
    await this.#relay.close();
    this.#ending.resolve(ending);
  }
}
