import type { z } from 'zod';
import { ProjectSettings } from '../../project-settings.ts';

/** The part of a project's settings that means the same on any computer, and so may travel in a file. */
export const PortableProject = ProjectSettings.pick({
  project: true,
  setup: true,
  lint: true,
  test: true,
  target: true,
  checkMinutes: true,
  hosts: true,
  services: true,
  localServers: true,
  protectedPaths: true,
  maxDiffLines: true,
  commitTemplate: true,
});

/** These name the owner, their accounts or their files, or are where people put a password. */
export const PersonalProject = ProjectSettings.pick({
  account: true,
  variables: true,
  checkout: true,
  copyFiles: true,
  registries: true,
  mcpServers: true,
  author: true,
  signCommits: true,
});

export const CustomProject = PortableProject.extend(PersonalProject.shape);
export type CustomProject = z.infer<typeof CustomProject>;
