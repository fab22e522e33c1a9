import type { Village } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { linkTo } from "../daemon/place.ts"
import { words } from "./words.ts"

export const JudgeList = ({ village }: { village: Village }): JSX.Element => (
  <div class="page">
    <h2>{words().views.judges}</h2>
    <ul>
      {village.judges.map(({ id, name }) => (
        <li key={id}>
          <a href={linkTo("judges", id)}>{name}</a>
        </li>
      ))}
    </ul>
  </div>
)
