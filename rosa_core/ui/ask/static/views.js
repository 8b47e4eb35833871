// "How I read it": the print that the answer rests on, and each view of the photo with the model's guesses and their likelihoods.

import { byId, element, hide, setPicture } from "./dom.js";
import { language, words } from "./wording.js";

const viewKey = ({ angle, crop }) => `${angle} ${crop}`;

export function showViews(scene, answer) {
  const groups = [...groupBy(answer.candidates, viewKey).values()];
  const pictures = groups.map(() => element("img", { alt: "" }));
  const sections = groups.map((guesses, index) => {
    const [{ angle, crop }] = guesses;
    const view = words(crop ? "page.close_view" : "page.whole_view", { angle });
    const title = viewKey(guesses[0]) === viewKey(answer) ? words("page.chosen_view", { view }) : view;
    const items = [...groupBy(guesses, (guess) => guess.text).values()].map(guessItem);
    return element("div", {}, element("h3", {}, title), pictures[index], element("ul", {}, ...items));
  });
  const outlined = element("img", { alt: words("page.quote_alt") });
  const quote = answer.quote?.split("\n").map((line) => element("p", { dir: "auto" }, line));
  if (quote) sections.unshift(element("div", { id: "quote" }, element("h3", {}, words("page.quote")), outlined, ...quote));
  byId("views").replaceChildren(...sections);

  // The pictures cost the server time, so they wait until someone looks.
  const how = byId("how");
  how.hidden = !sections.length;
  how.open = false;
  how.ontoggle = () => {
    if (!how.open) return;
    if (quote) scene.view({ ...answer, crop: null }, answer.outlines).then((blob) => setPicture(outlined, blob), () => {});
    groups.forEach(([view], index) => scene.view({ ...view, side: answer.side }).then((blob) => setPicture(pictures[index], blob), () => {}));
  };
}

export function hideViews() {
  hide(byId("how"), byId("speak"));
  for (const picture of byId("views").querySelectorAll("img")) URL.revokeObjectURL(picture.src);
  byId("views").replaceChildren();
}

function guessItem(same) {
  const [{ text, score }] = same;
  const likelihood = score === null ? words("page.no_likelihood") : Math.exp(score).toLocaleString(language());
  const figures = words("page.guess_figures", { likelihood, count: same.length });
  return element("li", {}, element("b", { dir: "auto" }, text || words("page.empty_guess")), " ", figures);
}

// Map.groupBy is missing before iOS 17.4.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}
