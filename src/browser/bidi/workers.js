// BiDi sees no request of a shared worker and runs no script in any worker. So `SharedWorker` is
// removed (many phones lack it too), and once sockets are blocked, messages to other workers are
// dropped, because they could make a worker send data.

function guardWorkers() {
  Reflect.deleteProperty(globalThis, "SharedWorker");
  Worker.prototype.postMessage = new Proxy(Worker.prototype.postMessage, {
    apply(post, worker, args) {
      const held = Reflect.get(globalThis, Symbol.for("pwg.sockets"))?.held;
      return held ? undefined : Reflect.apply(post, worker, args);
    },
  });
}
