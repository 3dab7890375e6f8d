import { App } from "cdktf";
import { LocalStack } from "./local";

const app = new App();
new LocalStack(app, "local");
app.synth();
