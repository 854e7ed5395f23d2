// The line to Python. It drops the stale steps of a drag, and times the glide to each answer.
import { clamp } from "./dom.js";

const MOST_IN_FLIGHT = 2;
const SPACING = 36; // milliseconds between gestures, which leaves the processor time to paint
const PATIENCE = 5000; // after which a gesture may have been lost, and the next one goes anyway
const GLIDES = { step: 180, jump: 750 }; // after a key, and after a toggle, a menu or a button

export class Link {
  waiting = [];
  inFlight = [];
  gaps = []; // between the last few answers of a drag
  lastSent = -Infinity;
  lastAnswer = -Infinity;

  constructor(send) {
    this.send = send;
  }

  get isBusy() {
    return this.waiting.length + this.inFlight.length > 0;
  }

  isPending(name) {
    return [...this.waiting, ...this.inFlight].some(({ values }) => Object.hasOwn(values, name));
  }

  // `pace` is "drag", "step" or "jump".
  report(values, pace, more = {}) {
    const names = (gesture) => String(Object.keys(gesture?.values ?? {}));
    if (pace !== "jump" && names({ values }) === names(this.waiting.at(-1))) this.waiting.pop();
    this.waiting.push({ values, pace, ...more });
    this.flush();
  }

  flush() {
    clearTimeout(this.timer);
    if (!this.waiting.length) return;
    const pause = this.inFlight.length < MOST_IN_FLIGHT ? SPACING : PATIENCE;
    const early = this.lastSent + pause - performance.now();
    if (early <= 0) {
      this.lastSent = performance.now();
      const gesture = { ...this.waiting.shift(), id: Math.random() };
      this.inFlight.push({ ...gesture, time: this.lastSent });
      this.send(gesture);
    }
    this.timer = setTimeout(() => this.flush(), early > 0 ? early : SPACING);
  }

  // Note a frame, and give the glide that leads to it.
  answer(id) {
    const count = this.inFlight.findIndex((gesture) => gesture.id === id) + 1;
    const gesture = this.inFlight.splice(0, count).at(-1);
    this.flush();
    if (gesture?.pace !== "drag") return { duration: GLIDES[gesture?.pace ?? "jump"], eases: true };
    // A drag's glide lasts a little longer than the wait for the next frame, so it never stops.
    const now = performance.now();
    const isFirst = now - this.lastAnswer > 500;
    this.gaps = isFirst ? [now - gesture.time] : [...this.gaps.slice(-3), now - this.lastAnswer];
    this.lastAnswer = now;
    return { duration: clamp(1.4 * Math.max(...this.gaps), 70, 400), eases: false };
  }
}
