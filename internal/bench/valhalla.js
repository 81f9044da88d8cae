// Drives Valhalla for the benchmark, from inside a folder of its own.
//
//   node valhalla.js PACKAGE build MAP.osm.pbf
//   node valhalla.js PACKAGE time < JOB
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

/** @typedef {{lat: number, lon: number}} Point */
/** @typedef {{from: Point[], to: Point[]}} Question */
/** @typedef {{costing: string, algorithm: string, questions: Question[]}} Job With no algorithm, each question is a route. */
/** @typedef {{nanoseconds: number, metres: number[]}} Answer Metres go row by row, and are -1 where there is no way. */

const [packageDir, command, mapFile] = process.argv.slice(2);
const { Actor } = require(packageDir);

/** @param {string[]} args */
function tool(...args) {
  return execFileSync(process.execPath, [path.join(packageDir, 'bin/valhalla-cli.js'), ...args], { encoding: 'utf8' });
}

function build() {
  const config = JSON.parse(tool('build_config', '--mjolnir-tile-dir', path.resolve('tiles')));
  config.logging = { type: '' };
  for (const costing of ['auto', 'bicycle']) {
    config.service_limits[costing].max_matrix_location_pairs = 1e6;
  }
  // Its default keeps the search memory of only 25 locations between requests.
  config.thor.costmatrix.max_reserved_locations = 100;
  // These default to files outside the folder, and routing needs none of them.
  for (const extra of ['tile_extract', 'traffic_extract', 'admin', 'landmarks', 'timezone', 'transit_dir', 'transit_feeds_dir']) {
    delete config.mjolnir[extra];
  }
  delete config.additional_data;
  fs.writeFileSync('config.json', JSON.stringify(config));
  tool('build_tiles', '-c', 'config.json', mapFile);
}

/**
 * @param {Job} job
 * @returns {Promise<Answer[]>}
 */
async function time({ costing, algorithm, questions }) {
  const config = JSON.parse(fs.readFileSync('config.json', 'utf8'));
  config.thor.source_to_target_algorithm = algorithm || 'select_optimal';
  // The native actor takes and gives strings. Its wrapper would add the time to parse both.
  const { actor } = new Actor(config);

  /**
   * @param {Question} question
   * @returns {Promise<Answer>}
   */
  async function ask({ from, to }) {
    const request = JSON.stringify(algorithm
      ? { costing, sources: from, targets: to, verbose: false }
      : { costing, locations: [...from, ...to], directions_type: 'none' });
    const began = process.hrtime.bigint();
    const text = await (algorithm ? actor.matrix(request, false) : actor.route(request, false).catch(unlessNoWay));
    const nanoseconds = Number(process.hrtime.bigint() - began);
    const answer = JSON.parse(text);
    /** @type {(number | null)[]} */
    const kilometres = algorithm ? answer.sources_to_targets.distances.flat() : [answer ? answer.trip.summary.length : null];
    return { nanoseconds, metres: kilometres.map((km) => (km === null ? -1 : km * 1000)) };
  }

  for (const question of questions) await ask(question); // to warm up
  const answers = [];
  for (const question of questions) answers.push(await ask(question));
  return answers;
}

/** @param {Error & {code?: number}} error */
function unlessNoWay(error) {
  const noPathFound = 442;
  if (error.code !== noPathFound) throw error;
  return 'null';
}

if (command === 'build') {
  build();
} else {
  time(JSON.parse(fs.readFileSync(0, 'utf8'))).then((answers) => fs.writeFileSync('answers.json', JSON.stringify(answers)));
}
