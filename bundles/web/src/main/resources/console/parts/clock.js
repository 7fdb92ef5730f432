import { counted } from "./format.js";

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** The lengths by which people divide time. */
const STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14, 28, 56, 182, 364].map((count) => count * DAY),
];

/** Shows event times in the session's zone, or as plain numbers if they count ticks. */
export class Clock {
  /**
   * @param {string} zone
   * @param {boolean} ticks
   */
  constructor(zone, ticks) {
    this.ticks = ticks;
    this.zone = /^(Z|UTC|GMT)$/.test(zone) ? "UTC" : zone.replace(/^(UTC|GMT)/, "");
    this.offsets = new Intl.DateTimeFormat("en-US", { timeZone: this.zone, timeZoneName: "longOffset" });
  }

  /** @param {number} time */
  offset(time) {
    const found = this.ticks ? null : /GMT([-+])(\d\d):(\d\d)/.exec(this.offsets.format(time));
    return found ? Number(`${found[1]}1`) * (Number(found[2]) * HOUR + Number(found[3]) * MINUTE) : 0;
  }

  /** @param {number} time */
  show(time) {
    if (this.ticks) return String(time);
    return new Date(time + this.offset(time))
      .toISOString()
      .replace("T", " ")
      .replace(/(\.000)?Z$/, "");
  }

  /** @param {number} length */
  lasting(length) {
    if (this.ticks) return `${counted(length)} ticks`;
    const units = /** @type {const} */ ([
      [DAY, "d"],
      [HOUR, "h"],
      [MINUTE, "min"],
      [SECOND, "s"],
      [1, "ms"],
    ]);
    const first = units.findIndex(([unit]) => length >= unit);
    const parts = units
      .slice(first, first + 2)
      .map(([unit, name], place) => [Math.floor((place ? length % units[first][0] : length) / unit), name]);
    return parts
      .filter(([count], place) => count || !place)
      .map((part) => part.join(" "))
      .join(" ");
  }

  /**
   * The round times within a span: at most so many, a step apart.
   * @param {Weir.Span} span
   * @param {number} most
   */
  divide(span, most) {
    const least = Math.max(1, (span.end - span.start) / most);
    const power = 10 ** Math.floor(Math.log10(least));
    const plain = [1, 2, 5, 10].map((factor) => factor * power);
    const step = [...(this.ticks ? [] : STEPS), ...plain].find((length) => length >= least) ?? least;
    const shift = this.offset(span.start);
    const times = [];
    for (let time = Math.ceil((span.start + shift) / step) * step - shift; time < span.end; time += step) {
      // Whole days follow the change of the clocks.
      times.push(step >= DAY ? time + shift - this.offset(time) : time);
    }
    return { step, times: times.filter((time) => time >= span.start && time < span.end) };
  }

  /**
   * Marks for an axis.
   * @param {Weir.Span} span
   * @param {number} most
   */
  marks(span, most) {
    const { step, times } = this.divide(span, most);
    return times.map((time) => ({
      share: (time - span.start) / (span.end - span.start),
      text: this.brief(time, step),
    }));
  }

  /**
   * @param {number} time
   * @param {number} step
   */
  brief(time, step) {
    if (this.ticks) return String(time);
    const [date, clock] = this.show(time).split(" ");
    if (step >= 182 * DAY) return date;
    if (clock === "00:00:00") return `${Number(date.slice(8))} ${MONTHS[Number(date.slice(5, 7)) - 1]}`;
    return step >= MINUTE ? clock.slice(0, 5) : clock;
  }
}
