import type { Condition } from "../generated/types.ts";

/** Undoes `pack` of `src/wasm/packed.rs`, whose order of fields this follows. */
export function unpack(json: string, cells: Float64Array, conditions: Condition[]): void {
  const texts: unknown[] = JSON.parse(json);
  let at = 0;
  const cell = () => cells[at++] as number;
  const number = (value = cell()) => (Number.isNaN(value) ? null : value);
  const text = <Text>(index = cell()) => (Number.isNaN(index) ? null : texts[index]) as Text;
  while (at < cells.length) {
    conditions.push({
      kind: text(),
      name: text(),
      type: text(),
      status: text(),
      reason: text(),
      message: text(),
      time: text(),
      offsetMs: number(),
      durationMs: number(),
      bad: cell() === 1,
      role: text(),
      exception: text(),
      source: text(),
      line: cell(),
    });
  }
}
