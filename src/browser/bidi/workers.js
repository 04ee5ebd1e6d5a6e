// BiDi sees no request of a shared worker and runs no script in any worker. So pages get no shared
// workers, which they must manage without on many phones too, and once sockets are held their other
// workers get no message that could make them send.

function guardWorkers() {
  Reflect.deleteProperty(globalThis, "SharedWorker");
  Worker.prototype.postMessage = new Proxy(Worker.prototype.postMessage, {
    apply(post, worker, args) {
      const held = Reflect.get(globalThis, Symbol.for("pwg.sockets"))?.held;
      return held ? undefined : Reflect.apply(post, worker, args);
    },
  });
}
