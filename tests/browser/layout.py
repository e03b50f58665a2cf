"""The windows that a screen must fit, and scripts that list what does not."""

PROJECTORS = [(1280, 720), (1024, 768)]
LAPTOP = {"viewport": {"width": 1366, "height": 657}}
OVERFLOWING = """() => [document.documentElement, ...document.querySelectorAll("#grid, .panel")]
    .filter((each) => each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth)
    .map((each) => each.id || "page")"""
# Lists whatever scrolls, overlaps, spills out of its box, has another's name, or is smaller than a projector's least.
MISFITS = """(least) => {
    const faults = [];
    const box = (id) => document.getElementById(id).getBoundingClientRect();
    const page = document.documentElement;
    if (page.scrollWidth > page.clientWidth || (least && page.scrollHeight > innerHeight)) faults.push("it scrolls");
    if (least && box("grid").right > box("slide-working").left) faults.push("the grid overlaps the working");
    for (const group of ["#grid [data-user]", "#grid [data-movie]", "#slide tbody th:not(.race th)"]) {
        const names = [...document.querySelectorAll(group)].map((each) => each.innerText.toLowerCase());
        if (new Set(names).size < names.length) faults.push(`alike: ${names}`);
    }
    const texts = document.createTreeWalker(document.querySelector("#screen, main"), NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const [node, parent] = [texts.currentNode, texts.currentNode.parentElement];
        if (!node.data.trim() || parent.closest(".unseen, .controls, #toolbar") || !parent.checkVisibility()) continue;
        if (parseFloat(getComputedStyle(parent).fontSize) < least) faults.push(`small: ${node.data}`);
        if (parent.matches("u")) continue;  // the word "test", cut to its first letter
        const range = document.createRange();
        range.selectNode(node);
        const text = range.getBoundingClientRect();
        for (const around of [".cell, .name, .title, .bias, td, th", "h1, #slide-grid, #slide-working, footer"]) {
            const room = parent.closest(around)?.getBoundingClientRect();
            const slack = parent.closest("svg") ? 20 : 1.5;
            const wide = room && (text.right > room.right + slack || text.left < room.left - slack);
            if (wide || text.bottom > room?.bottom + 5) faults.push(`spills: ${node.data.trim()}`);
        }
    }
    return faults;
}"""
BROKEN_WORDS = r"""async () => {
    await document.fonts.ready;
    return [...document.querySelectorAll("#grid :is([data-user], [data-movie]) span")].flatMap(({ firstChild: text }) =>
        [...text.data.matchAll(/\w+/g)].filter((word) => {
            const range = document.createRange();
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            return range.getClientRects().length > 1;
        }).map(String));
}"""
