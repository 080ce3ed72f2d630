/** Lets any number of tasks sleep until something has changed. */
export class Wake {
  private sleeping?: { promise: Promise<void>; resolve: () => void };

  changed(): Promise<void> {
    if (!this.sleeping) {
      let resolve = (): void => {};
      const promise = new Promise<void>((settle) => (resolve = settle));
      this.sleeping = { promise, resolve };
    }
    return this.sleeping.promise;
  }

  all(): void {
    this.sleeping?.resolve();
    this.sleeping = undefined;
  }
}
