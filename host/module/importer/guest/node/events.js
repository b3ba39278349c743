export { default } from "npm-events";
