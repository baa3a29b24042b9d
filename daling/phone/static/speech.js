// Speaks with the browser's own voices. The laptop's Table page uses it too.

// Safari lets a page speak only if it first did so during a tap, so the first tap anywhere says nothing.
let wasTapped = false;
export const maySpeak = () => wasTapped;
addEventListener("click", unlock, { capture: true, once: true });

function unlock() {
  wasTapped = true;
  window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
}

export const hush = () => window.speechSynthesis?.cancel();

export function speak(lines, language) {
  if (!window.speechSynthesis) return;
  hush();
  // Voices go by country, not by script.
  const lang = language === "zh-Hant" ? "zh-TW" : language;
  // A browser may prefer a voice that needs the internet, and would send it the players' names.
  const voice = speechSynthesis.getVoices().find((one) => one.localService && one.lang.replace("_", "-").startsWith(lang));
  for (const line of lines) {
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(line), { lang }, voice && { voice }));
  }
}
