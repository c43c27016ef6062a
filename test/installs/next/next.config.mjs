export default { basePath: '/games' };
