import { kubeup } from "./program";

void kubeup(process.argv.slice(2));
