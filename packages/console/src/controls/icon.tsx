import type { JSX } from "preact"

const PATHS = {
  back: "M10 3 5 8l5 5",
  check: "m3 8.5 3.2 3L13 4.5",
  clip: "m13 7.5-5 5a3.2 3.2 0 0 1-4.5-4.5l5-5a2.1 2.1 0 0 1 3 3l-5 5A1 1 0 0 1 5 9.5L9.5 5",
  copy: "M5.5 5.5h8v8h-8zm5 0v-3h-8v8h3",
  cross: "m4 4 8 8m0-8-8 8",
  diamond: "M8 2l6 6-6 6-6-6z",
  edit: "m2.5 13.5.8-3.3 7.7-7.7 2.5 2.5-7.7 7.7z",
  fit: "M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10",
  list: "M2.5 4h7m-5 4h9m-6 4h4",
  map: "M2 6.5h3v3H2zm9-4h3v3h-3zm0 8h3v3h-3zM5 8c4 0 2-4 6-4M5 8c4 0 2 4 6 4",
  minus: "M3.5 8h9",
  out: "M6.5 2.5h-3v11h3M7 8h7m-2.5-2.5L14 8l-2.5 2.5",
  person: "M8 2.5a2.5 2.5 0 0 0 0 5 2.5 2.5 0 0 0 0-5M3 13.5c0-5 10-5 10 0",
  plus: "M3.5 8h9M8 3.5v9",
  retry: "M13 8a5 5 0 1 1-1.7-3.8L13 5.8m0-3.3v3.3H9.7",
  talk: "M2.5 3h11v8h-6l-3 2.5V11h-2z",
  theme: "M8 2.5a5.5 5.5 0 0 0 0 11 5.5 5.5 0 0 0 0-11v11m2-10.5v10m1.7-9v8",
  tray: "M2.5 9 4 3h8l1.5 6v4h-11zm0 0h3l1 1.5h3l1-1.5h3",
  warning: "M8 2.5 14 13H2zm0 4v3m0 1.8v.1",
}

export type IconName = keyof typeof PATHS

export const Icon = ({ name }: { name: IconName }): JSX.Element => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
)

export const IconButton = (props: { icon: IconName; label: string; onClick: () => void }): JSX.Element => (
  <button
    type="button"
    class="button quiet square"
    title={props.label}
    aria-label={props.label}
    onClick={props.onClick}
  >
    <Icon name={props.icon} />
  </button>
)
