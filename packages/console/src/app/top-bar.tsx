import type { JSX } from "preact"
import { forgetSession, kept } from "../browser/kept.ts"
import { Icon, IconButton, type IconName } from "../controls/icon.tsx"
import { linkToCurrent } from "../conversation/current.ts"
import { holder, signIn, token } from "../daemon/client.ts"
import { goTo, linkTo, place, type View, VIEWS } from "../daemon/place.ts"
import { activity, village } from "../daemon/village.ts"
import { switchLanguage } from "../words/language.ts"
import { words } from "./words.ts"

/** Unset, it follows the system. */
const theme = kept<"light" | "dark" | undefined>(localStorage, "theme", undefined)
theme.subscribe((now) => (document.documentElement.style.colorScheme = now ?? ""))

function switchTheme(): void {
  const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark"
  theme.value = theme.value === opposite ? undefined : opposite
}

function signOut(): void {
  signIn(undefined)
  forgetSession()
  goTo(linkTo("map"), { replace: true })
}

const ICONS: Record<View, IconName> = {
  conversations: "talk",
  inbox: "tray",
  requests: "list",
  map: "map",
  judges: "diamond",
  members: "person",
}

function Tabs(): JSX.Element {
  const t = words()
  const waiting = activity.value?.waiting.length ?? 0
  return (
    <nav aria-label={t.navigation}>
      {VIEWS.map((view) => (
        <a
          class={`tab to-${view}`}
          href={view === "conversations" ? linkToCurrent.value : linkTo(view)}
          aria-current={place.value.view === view ? "page" : undefined}
        >
          <Icon name={ICONS[view]} />
          {t.views[view]}
          {view === "inbox" && waiting > 0 && <span class="count">{waiting}</span>}
        </a>
      ))}
    </nav>
  )
}

export function TopBar(): JSX.Element {
  const t = words()
  return (
    <header class="top-bar">
      <h1>
        <img src="console/icon.svg" alt="" />
        Village
        <span class="clip">{holder.value?.kind === "person" ? holder.value.name : village.value?.name}</span>
      </h1>
      {holder.value?.kind === "owner" && <Tabs />}
      <div class="row">
        <button class="button quiet" onClick={switchLanguage}>
          {t.otherLanguage}
        </button>
        <IconButton icon="theme" label={t.switchTheme} onClick={switchTheme} />
        {token.value && <IconButton icon="out" label={t.signOut} onClick={signOut} />}
      </div>
    </header>
  )
}
