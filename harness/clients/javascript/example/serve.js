import { serve } from "../stakeout.js";
import { OPTIONS, start } from "./bridge.js";

await serve(OPTIONS, start);
