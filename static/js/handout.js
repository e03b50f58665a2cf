const parts = document.getElementById("parts");
parts.addEventListener("change", () => parts.submit());
document.getElementById("print").addEventListener("click", () => print());
