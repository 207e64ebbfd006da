// Uses a flame graph as a person would, and writes what it sees into the page, one "NAME: VALUE"
// to a line. flame_svg.sh adds it to the end of a picture.
const seen = [];
const groups = () => [...document.querySelectorAll('#frames g')];
const tooltip = group => group.querySelector('title').textContent;
const rect = name =>
  groups().find(group => tooltip(group).split('\n')[0] === name)?.querySelector('rect');
const place = box => box ? ['x', 'width'].map(key => Math.round(box.getAttribute(key))) : 'none';
const send = (element, type) => element.dispatchEvent(new MouseEvent(type, {bubbles: true}));
const text = id => document.getElementById(id).textContent;
const see = (name, value) => seen.push(`${name}: ${value}`);
const canReset = () => getComputedStyle(document.getElementById('reset')).display !== 'none';

function type(words) {
  const input = document.getElementById('search');
  input.value = words;
  input.dispatchEvent(new Event('input'));
}

function finish() {
  const report = document.createElementNS(document.documentElement.namespaceURI, 'desc');
  report.textContent = `\n${seen.join('\n')}\n`;
  document.documentElement.append(report);
}
