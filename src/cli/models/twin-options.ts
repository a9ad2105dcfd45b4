import type { Command } from "commander";

export interface TwinFlags {
  twins?: boolean;
  confirmConsent?: boolean;
}

export function addTwinOptions(command: Command): Command {
  return command
    .option("--twins", "ask once for each participant, from the data that the study's models.twins names")
    .option("--confirm-consent", "with --twins: record that imported participants agreed to that");
}

export const twinChoicesOf = ({ twins, confirmConsent }: TwinFlags): TwinFlags => ({ twins, confirmConsent });
