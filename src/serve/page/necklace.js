// Two strings as rings of beads, and the turn that takes one to the other.

import { Address } from "./address.js";
import { Channel } from "./channel.js";
import { button, layout, motion, pause, row } from "./dom.js";
import { fields } from "./fields.js";
import { Outcome } from "./outcome.js";
import { Share } from "./share.js";
import { figure, Stage } from "./stage.js";

const TURN = 1400;
/** The ring rests this long before each move, so that the eye can take it in. */
const REST = 500;

/** @type {import("./main.js").View} */
export function necklace({ families }) {
  const address = new Address("necklace", { a: "nicole", b: "icolen", flip: false, caesar: false });
  const [stage, outcome, drawings] = [new Stage(), new Outcome(), new Channel()];
  const share = new Share(stage);
  const instance = () => ({ puzzle: "necklace", ...address.state });

  async function solve() {
    drawings.drop();
    const reply = await outcome.run({ task: "solve", instance: instance() }, { echo: share.show });
    const [solution] = reply?.solutions ?? [];
    if (solution) {
      outcome.say("yes", `The same necklace: ${solution.text.split("\n")[0]}`);
      stage.show(solution.picture);
      turn(stage, solution.fields.flipped === true);
    } else if (reply) {
      const unturned = await drawings.run({ task: "draw", instance: instance(), answer: "shift 0" });
      if (unturned) stage.show(unturned.solutions[0]?.picture);
    }
  }

  const captions = {
    a: "This string",
    b: "must become",
    flip: "It may be turned over",
    caesar: "Letters may shift, as in Caesar's cipher",
  };
  const controls = fields(families.necklace, captions, address.state, (changes) => {
    address.type(changes);
    solve();
  });
  const count = () => outcome.run({ task: "count", instance: instance() }, { echo: share.show });
  solve();
  return layout({
    title: "Necklace",
    lead: "Two strings are the same necklace when moving characters from the front of one to its end gives the other.",
    setup: [controls],
    picture: [stage.element],
    tools: [
      outcome.element,
      row(button("Turn it again", solve, "primary"), button("Count the ways", count)),
      share.element,
    ],
  });
}

/**
 * Moves the first ring until the bead that the picture marks is on top, and then gives it the second ring's letters.
 * @param {Stage} stage
 * @param {boolean} isFlipped
 */
async function turn(stage, isFlipped) {
  const [from, to] = stage.parts(".ring").map((ring) => [...ring.querySelectorAll(".bead")]);
  const marked = from?.findIndex((bead) => bead.classList.contains("marked")) ?? -1;
  if (marked < 0) return;
  const radius = figure(stage.parts(".ring > circle")[0], "r");
  const angle = (/** @type {number} */ place) => (2 * Math.PI * place) / from.length;
  // The ring goes the shorter way round.
  const shift = marked > from.length / 2 ? marked - from.length : marked;

  /** @type {(place: (start: number, time: number) => number, width: (time: number) => number) => Promise<unknown>} */
  const move = async (place, width) => {
    await pause(motion(REST));
    const times = Array.from({ length: 31 }, (_, frame) => frame / 30);
    const moves = from.map((bead, start) => {
      const frames = times.map((time) => {
        const x = width(time) * Math.sin(angle(place(start, time))) - Math.sin(angle(start));
        return {
          translate: `${radius * x}px ${radius * (Math.cos(angle(start)) - Math.cos(angle(place(start, time))))}px`,
        };
      });
      return bead.animate(frames, { duration: motion(TURN), easing: "ease-in-out", fill: "forwards" }).finished;
    });
    return Promise.all(moves);
  };
  await move(
    (start, time) => start - shift * time,
    () => 1,
  );
  if (isFlipped)
    await move(
      (start) => start - shift,
      (time) => Math.cos(Math.PI * time),
    );
  await pause(motion(REST));
  for (const [start, bead] of from.entries()) {
    const twin = to[((isFlipped ? marked - start : start - marked) + from.length) % from.length];
    bead.querySelector("text")?.replaceChildren(twin.querySelector("text")?.textContent ?? "");
    bead.querySelector("circle")?.setAttribute("fill", twin.querySelector("circle")?.getAttribute("fill") ?? "");
  }
  stage.svg?.classList.toggle("turned", from[0].isConnected);
}
