// Writes launch/*.d.ts from the library's source, or with `--check` fails if they are out of date.
// They are committed because an install runs no script. They import none of our packages, so they suit any project's settings.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import * as ast from "typescript/unstable/ast"
import { API, SignatureKind, SymbolFlags, type Symbol as TypeSymbol, type Type } from "typescript/unstable/sync"

const root = path.dirname(import.meta.dirname)
const config = path.join(root, "tsconfig.json")
const api = new API({ cwd: root })
const { program, checker } = api.updateSnapshot({ openProjects: [config] }).getProject(config)!

const statementsOf = (file: string) => [
  ...program.getSourceFile(path.join(root, "packages/village/src/library", file))!.statements,
]

/** The public names of types, by the compiler's id. */
const names = new Map(
  statementsOf("api.ts")
    .filter(ast.isTypeAliasDeclaration)
    .filter((alias) => alias.getText().startsWith("export"))
    .map(({ name }) => [checker.getTypeAtLocation(name)!.id, name.text]),
)

/** A type as its structure, down to the types that have a public name. */
function spellOut(type: Type, isInput: boolean): string {
  const inner = (part: Type): string => names.get(part.id) ?? spellOut(part, isInput)
  function property(symbol: TypeSymbol): string {
    const comment = symbol.getDocumentationComment(checker)
    const declared = checker.getTypeOfSymbol(symbol)!
    const isOptional = (symbol.flags & SymbolFlags.Optional) !== 0
    const value = inner(
      isOptional && !isInput && declared.isUnionType() ? checker.getNonNullableType(declared)! : declared,
    )
    return `${comment && `/** ${comment} */\n`}readonly ${symbol.name}${isOptional ? "?" : ""}: ${value}`
  }

  if (type.isUnionType()) return `(${type.getTypes().map(inner).join(" | ").replace("false | true", "boolean")})`
  if (type.isIntrinsicType() || type.isLiteralType()) return checker.typeToString(type)
  if (type.isTypeReference() && checker.isArrayType(type))
    return `ReadonlyArray<${inner(checker.getTypeArguments(type)[0]!)}>`
  if (checker.getSignaturesOfType(type, SignatureKind.Call).length > 0)
    throw new Error(`${checker.typeToString(type)} is not plain data`)
  const keys = checker.getIndexInfosOfType(type).map(({ valueType }) => `readonly [key: string]: ${inner(valueType)}`)
  return `{\n${[...checker.getPropertiesOfType(type).map(property), ...keys].join("\n")}\n}`
}

/** A node's text, with each `Input<…>` and `Output<…>` in it spelled out. */
function textOf(node: ast.Node): string {
  if (ast.isTypeReferenceNode(node) && ["Input", "Output"].includes(node.typeName.getText()))
    return spellOut(checker.getTypeFromTypeNode(node)!, node.typeName.getText() === "Input")
  const { text } = node.getSourceFile()
  let written = ""
  let at = node.pos
  node.forEachChild((child) => {
    written += text.slice(at, child.pos) + textOf(child)
    at = child.end
  })
  return written + text.slice(at, node.end)
}

/** A statement without its implementation, or nothing if it is not public. */
function declarationOf(statement: ast.Statement): string {
  const { text } = statement.getSourceFile()
  const comment = text.slice(statement.pos, statement.getStart())
  const declareUpTo = (end: number) =>
    comment + text.slice(statement.getStart(), end).replace(/^(export )?/, "$1declare ")
  if (comment.includes("@internal")) return ""
  if (ast.isInterfaceDeclaration(statement) || ast.isTypeAliasDeclaration(statement)) return textOf(statement)
  if (ast.isFunctionDeclaration(statement)) return declareUpTo(statement.type!.end)
  if (ast.isVariableStatement(statement)) return declareUpTo(statement.declarationList.declarations[0]!.type!.end)
  return ast.isClassDeclaration(statement) ? declareUpTo(statement.end) : ""
}

const declarationsOf = (file: string): string => statementsOf(file).map(declarationOf).join("")

const effectImports = statementsOf("effect.ts")
  .filter(ast.isImportDeclaration)
  .map((statement) => statement.getText().replace("import *", "import type *").replace("./api.ts", "./library.js"))
  .filter((line) => !line.endsWith('.ts"'))

const FILES = {
  "launch/library.d.ts": `/// <reference lib="esnext.disposable" />${declarationsOf("index.ts")}${declarationsOf("api.ts")}`,
  "launch/effect.d.ts": effectImports.join("\n") + declarationsOf("effect.ts"),
}
api.close()

for (const [file, body] of Object.entries(FILES)) {
  // Without `export {}`, a declaration file exports even what it does not mark.
  const input = `// Made by \`npm run types\` from packages/village/src/library. Edit that, and not this.\n${body}\n\nexport {}`
  const text = execFileSync(path.join(root, "node_modules/.bin/oxfmt"), ["--stdin-filepath", file], {
    cwd: root,
    input,
  })
  const target = path.join(root, file)
  if (!process.argv.includes("--check")) fs.writeFileSync(target, text)
  else if (!text.equals(fs.readFileSync(target))) throw new Error(`${file} is out of date: run \`npm run types\``)
}
