// Models are shared by the whole process, and so is the news of their downloads. The runtime itself prints nothing.

export interface Download {
  readonly model: string
  readonly cacheDir: string
  readonly bytes: number
  /** Zero when the hub does not say. */
  readonly total: number
  /** It is compiled and loaded, or has failed. */
  readonly ended: boolean
}

export const downloadListeners: Set<(download: Download) => void> = new Set()

/** By model. */
export const downloadsUnderWay: Map<string, Download> = new Map()

export function announceDownload(download: Download): void {
  if (download.ended) downloadsUnderWay.delete(download.model)
  else downloadsUnderWay.set(download.model, download)
  for (const listener of downloadListeners) listener(download)
}
