const form = document.getElementById("slider");
const changes = document.getElementById("changes");
let loading = false;

// One request at a time, and always a last one for where the slider came to rest.
async function update() {
  if (loading) return;
  loading = true;
  try {
    let shown;
    while (shown !== form.elements.threshold.value) {
      shown = form.elements.threshold.value;
      const query = new URLSearchParams(new FormData(form));
      const response = await fetch(`${form.dataset.source}?${query}`);
      if (response.ok) changes.innerHTML = await response.text();
    }
  } finally {
    loading = false;
  }
}

form.addEventListener("input", update);
