const parts = document.getElementById("parts");
parts.addEventListener("change", () => parts.requestSubmit());
document.getElementById("print").addEventListener("click", () => print());
