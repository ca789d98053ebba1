// Reads a program's flow of control: its calls, lines and tasks.
import { Event, Flag, Frames, Home, RoutineKind } from "model/schema.js";
import { WORD_BYTES } from "viewer/run/load_objects.js";
import { Activation, Deed, Figure, NEVER, ObjectKind, Step, Task } from "viewer/run/run.js";

/** @typedef {import("viewer/run/events.js").EventCursor} EventCursor */

export class CallReader {
  /**
   * @param {import("viewer/run/loader.js").Loader} loader
   * @param {import("viewer/run/load_objects.js").ObjectReader} objects
   */
  constructor(loader, objects) {
    this.loader = loader;
    this.objects = objects;
    this.run = loader.run;
    this.program = loader.run.program;
    this.tasks = new Map([[0, loader.task]]);
    /** @type {Map<number, Activation>} by the scope of dynamic names that each opened */
    this.scopes = new Map();
    /** @type {Activation[]} the program's own, by their numbers less 1 */
    this.called = [];
    this.count = 0; // The number of the last. A gap leaves some out.
    this.callersLeftOut = 0;
    // A register's change comes before the event that says which step it belongs to.
    this.newTop = -1;
    /** @type {[number, number][]} */
    this.newDisplay = [];
  }

  /** @returns {import("viewer/run/events.js").Handlers} */
  handlers() {
    const { loader } = this;
    return {
      [Event.ENTER]: (event) => this.enter(event),
      [Event.PLACE]: (event) => this.place(event.number(), event.number(), event.number()),
      [Event.BODY]: (event) => this.body(this.readPoint(event)),
      [Event.LINE]: (event) => this.line(this.readPoint(event)),
      [Event.RETURN]: (event) => this.reachEnd(this.readPoint(event)),
      [Event.LEAVE]: () => this.leave(),
      [Event.UNWIND]: (event) => this.unwind(event.number()),
      [Event.TASK]: (event) => this.switchTask(event.number()),
      [Event.TOP]: (event) => this.moveTop(event.number()),
      [Event.LINK]: (event) => this.link(event.number()),
      [Event.DISPLAY]: (event) => this.newDisplay.push([event.number(), event.number()]),
      [Event.TEST]: (event) => loader.deed(Deed.TEST, event.number(), event.number()),
      [Event.REACH]: (event) => loader.deed(Deed.REACH, event.number(), event.number()),
      [Event.FIND]: (event) => this.find(event.number()),
      [Event.WITH]: (event) => this.open(event.number(), event.number()),
      [Event.END_WITH]: () => this.close(),
    };
  }

  /**
   * @param {number} topStep
   * @param {number} displayStep
   */
  settleRegisters(topStep, displayStep = topStep) {
    if (this.newTop >= 0) this.run.figures.set(Figure.TOP, topStep, this.newTop);
    this.newTop = -1;
    if (this.newDisplay.length === 0) return;
    for (const [depth, frame] of this.newDisplay) {
      this.run.figures.set(Figure.DISPLAY + depth, displayStep, this.loader.linked(frame)?.id ?? -1);
    }
    this.newDisplay = [];
  }

  /** @param {number} top */
  moveTop(top) {
    const arrays = this.loader.task.newest?.arrays ?? [];
    this.newTop = top;
    for (let index = arrays.length - 1; index >= 0 && arrays[index].address < top; index--) {
      if (arrays[index].death !== NEVER) break;
      arrays[index].death = this.loader.step;
    }
  }

  /** @param {number} access */
  link(access) {
    if (this.loader.task.newest !== null) this.loader.task.newest.access = this.loader.linked(access);
  }

  /** @param {number} address */
  switchTask(address) {
    const { loader, run } = this;
    run.parked.set(loader.task.number, loader.step, loader.step - 1);
    const known = this.tasks.get(address);
    if (known !== undefined && known.death === NEVER) {
      loader.task = known;
      loader.deed(Deed.SWITCH, known.number);
      return;
    }
    const task = new Task(run.tasks.length, loader.step);
    task.object = this.objects.objectFor(address, WORD_BYTES, ObjectKind.TASK);
    task.object.task = task;
    task.site = loader.task.site;
    run.tasks.push(task);
    this.tasks.set(address, task);
    loader.task = task;
  }

  /** @param {Activation} activation */
  placeRecord(activation) {
    const { routine, record } = activation;
    if (routine.home >= Home.HEAP) {
      const start = this.run.collector !== "" ? record - WORD_BYTES : record;
      activation.object = this.objects.objectFor(start, routine.bytes, ObjectKind.RECORD);
      activation.object.activation = activation;
    }
    if (this.program.frames !== Frames.SEQUENTIAL) {
      this.run.memory.renew(record, routine.bytes, this.loader.step);
    }
    this.run.owners.set(record + routine.headerOffset, -activation.id - 1);
  }

  /**
   * A task's first routine hangs in the tree under the one that spawned it.
   * @param {Activation} activation
   */
  adopt(activation) {
    if (activation.caller === null) activation.spawner = this.run.activeAt(this.loader.step - 1);
    const parent = activation.caller ?? activation.spawner;
    if (parent === null) return;
    if (parent.lastChild === null) parent.firstChild = activation;
    else parent.lastChild.nextSibling = activation;
    parent.lastChild = activation;
  }

  /** @param {EventCursor} event */
  enter(event) {
    const { loader, run } = this;
    loader.finishCaller();
    const routine = this.program.routines[event.number()];
    const activation =
      new Activation(run.activations.length, routine, loader.task.newest, loader.task, loader.step);
    run.activations.push(activation);
    this.called[this.count++] = activation;
    activation.callers += this.callersLeftOut;
    this.callersLeftOut = 0;
    activation.callSite = event.number();
    activation.callerSite = loader.task.site;
    activation.callerStatement = loader.task.statement;
    activation.record = event.number();
    const access = event.number();
    activation.access = routine.depth === 2 ? run.activations[0] : this.loader.linked(access);
    const scope = event.number();
    activation.through = event.at < event.end ? event.text() : "";
    const opener = this.program.hasDynamicScope && scope !== activation.caller?.scope ? this.scopes.get(scope) : undefined;
    if (opener?.death === NEVER && opener !== activation.caller) Object.assign(activation, { dynamicParent: opener, isCarried: true });
    if (routine.depth === 1) run.owners.set(this.program.programFrame, -1);
    if (activation.record !== 0) this.placeRecord(activation);
    if (routine.kind === RoutineKind.DECLARED && routine.depth > 1 && !loader.isInGap) {
      loader.entering = activation;
      activation.ready += 2;
    }
    this.adopt(activation);
    this.settleRegisters(activation.birth, activation.ready);
    loader.task.newest = activation;
  }

  /**
   * @param {number} routineNumber
   * @param {number} slotNumber
   * @param {number} address
   */
  place(routineNumber, slotNumber, address) {
    const slot = this.program.slot(routineNumber, slotNumber);
    const activation = this.loader.task.newest;
    if (slot === undefined || activation === null) return;
    if (slot.flags & Flag.STATIC) {
      this.program.staticAddresses.set(slot, address);
      return;
    }
    activation.looseAddresses ??= [];
    activation.looseAddresses[activation.routine.slots.indexOf(slot)] = address;
    const bytes = slot.flags & Flag.REFERS ? WORD_BYTES : this.program.types[slot.type].bytes;
    this.run.memory.renew(address, bytes, this.loader.step);
  }

  /**
   * Returns its site. A scope of dynamic names belongs to the first activation that is seen in it.
   * @param {EventCursor} event
   */
  readPoint(event) {
    const site = event.number();
    const activation = this.loader.task.newest;
    if (this.program.hasDynamicScope && activation !== null) {
      activation.scope = event.number();
      if (this.scopes.get(activation.scope)?.death !== NEVER) this.scopes.set(activation.scope, activation);
    }
    return site;
  }

  /** @param {number} site */
  find(site) {
    this.run.sought.add(site);
    this.loader.deed(Deed.FIND, site);
  }

  /** @param {number} site */
  body(site) {
    const { loader } = this;
    const activation = loader.task.newest;
    loader.finishCaller();
    this.settleRegisters(loader.step);
    loader.task.site = site;
    loader.task.statement = loader.step;
    loader.closeStep(activation?.id === 0 ? Step.START : Step.BODY);
  }

  /**
   * A point that follows a call or a return at once needs no step of its own.
   * @param {number} site
   */
  reachPoint(site) {
    const { loader, run } = this;
    const lastKind = run.kinds.values[loader.step - 1];
    const joins = !loader.isInGap && !loader.hasDeeds && run.beats.values[run.beats.length - 1] !== loader.step - 1 &&
      (lastKind === Step.START || lastKind === Step.BODY || lastKind === Step.LEAVE || lastKind === Step.PAUSE_END);
    loader.task.site = site;
    loader.task.statement = joins ? loader.step - 1 : loader.step;
    this.settleRegisters(loader.task.statement);
    if (joins) {
      run.sites.values[loader.step - 1] = site;
      run.statements.values[loader.step - 1] = loader.task.statement;
    }
    return joins;
  }

  /** @param {number} site */
  line(site) {
    if (!this.reachPoint(site)) this.loader.closeStep(Step.LINE);
    if (!this.loader.isInGap) this.run.beats.push(this.loader.step - 1);
  }

  /** @param {number} site */
  reachEnd(site) {
    if (!this.reachPoint(site)) this.loader.closeStep(Step.RETURN);
    this.run.beats.push(this.loader.step - 1);
    if (this.loader.task.newest !== null) this.loader.task.newest.returning = this.loader.step - 1;
  }

  /** @param {Activation} activation */
  end(activation) {
    activation.death = this.loader.step;
    if (activation.routine.home === Home.HEAP && activation.object?.isCollected === false) {
      activation.object.death = activation.death;
    }
    this.loader.task.newest = activation.caller;
    this.loader.task.site = activation.callerSite;
    this.loader.task.statement = activation.callerStatement;
  }

  leave() {
    const { loader } = this;
    const activation = loader.task.newest;
    if (activation === null || activation.id === 0) return;
    if (activation.routine.kind === RoutineKind.DECLARED) loader.closeStep(Step.RESULT);
    this.end(activation);
    this.settleRegisters(loader.step);
    loader.deed(Deed.LEFT, activation.id);
    if (activation.caller === null) loader.task.death = loader.step;
    else loader.closeStep(Step.LEAVE);
  }

  /** @param {number} callers */
  unwind(callers) {
    const task = this.loader.task;
    this.loader.deed(Deed.UNWIND, (task.newest?.callers ?? 0) - callers);
    while (task.newest !== null && task.newest.callers > callers) this.end(task.newest);
  }

  /**
   * @param {number} address
   * @param {number} site
   */
  open(address, site) {
    const owner = this.loader.task.newest;
    if (owner === null) return;
    const opened = { address, site, birth: this.loader.step, death: NEVER, outer: owner.innermostOpened };
    this.loader.deed(Deed.OPEN, site);
    owner.innermostOpened = (owner.opened ??= []).push(opened) - 1;
  }

  close() {
    const owner = this.loader.task.newest;
    const opened = owner?.opened?.[owner.innermostOpened];
    if (owner === null || opened === undefined) return;
    opened.death = this.loader.step;
    owner.innermostOpened = opened.outer;
  }
}
