import {
  INTERNAL_ERROR,
  isJSONRPCNotification,
  isJSONRPCRequest,
  type JSONRPCMessage,
  StreamableHTTPClientTransport,
  type TransportSendOptions,
} from "@modelcontextprotocol/client"

/**
 * A server never answers a cancelled call, and the SDK keeps that call's socket open for the answer. This closes it.
 * It also fails a call whose stream has ended with no answer, which would otherwise wait out its timeout.
 */
export class HttpTransport extends StreamableHTTPClientTransport {
  readonly #calls = new Map<unknown, AbortController>()

  override async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (isJSONRPCNotification(message) && message.method === "notifications/cancelled") {
      this.#calls.get(message.params?.requestId)?.abort()
      this.#calls.delete(message.params?.requestId)
    }
    if (!isJSONRPCRequest(message)) return super.send(message, options)

    const { id } = message
    const call = new AbortController()
    // The client ignores this for a call that has had its answer.
    const error = { code: INTERNAL_ERROR, message: "the connection ended before the answer came" }
    const onRequestStreamEnd = options?.onRequestStreamEnd ?? (() => this.onmessage?.({ jsonrpc: "2.0", id, error }))
    // Under the 2026 protocol, hanging up is how a call is cancelled, and the SDK does it.
    if (!options?.requestSignal) this.#calls.set(id, call)
    await super
      .send(message, { ...options, requestSignal: options?.requestSignal ?? call.signal, onRequestStreamEnd })
      .catch((cause: unknown) => {
        this.#calls.delete(id)
        throw cause
      })
  }

  override async start(): Promise<void> {
    const receive = this.onmessage
    this.onmessage = (message) => {
      if (!("method" in message)) this.#calls.delete(message.id)
      receive?.(message)
    }
    await super.start()
  }
}
