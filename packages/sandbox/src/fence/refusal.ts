// Apart from the fence, so that code on the start-up path can tell a refusal without loading it.

/** Its message is for the model that asked. */
export class FenceRefusal extends Error {}
