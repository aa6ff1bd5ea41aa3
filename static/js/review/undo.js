// The steps that take back what was done on this page, newest last.

const steps = [];

export function remember(step) {
  steps.push(step);
}

export function takeLast() {
  return steps.pop();
}
