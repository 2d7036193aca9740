// The slider, the scores below it and the page's address always have the same threshold.
const form = document.getElementById("slider");
const slider = form.elements.threshold;
const changes = document.getElementById("changes");
const trouble = document.getElementById("slider-trouble");
let shown = slider.value;
let loading = false;

async function show(threshold) {
  const query = new URLSearchParams({ method: form.elements.method.value, threshold });
  const response = await fetch(`${form.dataset.source}?${query}`);
  if (!response.ok) throw new Error(response.statusText);
  changes.innerHTML = await response.text();
  shown = threshold;
  const address = new URL(location);
  query.forEach((value, name) => address.searchParams.set(name, value));
  history.replaceState(null, "", address);
}

// One request at a time, and always a last one for where the slider came to rest.
async function update() {
  if (loading) return;
  loading = true;
  try {
    while (shown !== slider.value) await show(slider.value);
    trouble.hidden = true;
  } catch {
    slider.value = shown;
    trouble.hidden = false;
  } finally {
    loading = false;
  }
}

// The slider has no step, so that it can start at the method's own threshold, whatever that is.
form.addEventListener("input", () => {
  slider.value = Number(slider.value).toFixed(3);
  update();
});
addEventListener("pageshow", update);
